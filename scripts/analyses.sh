# shellcheck shell=bash
# The analyses behind the documentation's figures, from Debian's example data.

beast1_examples=/usr/share/doc/beast-mcmc/examples
beast2_examples=/usr/share/doc/beast2-mcmc/examples
mrbayes_examples=/usr/share/doc/mrbayes/examples
carnivores=$beast1_examples/Benchmarks/benchmark2.xml

# shellcheck disable=SC2034 # For scripts/figures.
analysis_names=(carnivores influenza rabies treebase starbeast cynmix finch lizards proteins codons)

# example FILE: Debian compresses the longer ones.
example() {
    if [ -e "$1" ]; then gzip -dcf "$1"; else gzip -dc "$1.gz"; fi
}

# beast_analysis PROGRAM FILE STEPS
# Each writer leaves an input file and command.txt, which has one word on each line.
beast_analysis() {
    example "$2" | LC_ALL=C sed -E "s/(chainLength|logEvery)=[\"'][^\"']*[\"']/\\1=\"$3\"/g
        s/preBurnin=[\"'][0-9]+[\"']/preBurnin=\"0\"/; s/ fullEvaluation=\"[0-9]+\"//
        s/<mcmc ([^>]*chainLength)/<mcmc fullEvaluation=\"0\" \\1/" >run.xml
    printf '%s\n' "$1" -overwrite -seed 1 -beagle_SSE -beagle_double run.xml >command.txt
}

# mrbayes_analysis MODEL STEPS, with the data on stdin. Commands that would run a chain are dropped.
mrbayes_analysis() {
    LC_ALL=C sed -E 's/\b(mcmcp?|sump|sumt|ss|quit)\b[^];[]*;//Ig' >run.nex
    cat >>run.nex <<END

begin mrbayes;
set autoclose=yes nowarnings=yes seed=1 swapseed=1;
set usebeagle=yes beagleresource=0 beagleprecision=double beaglesse=yes;
$1
mcmc ngen=$2 printfreq=$2 nruns=1 starttree=parsimony checkpoint=no;
end;
END
    printf '%s\n' mb run.nex >command.txt
}

# The mitochondrial genes of 62 carnivores. MrBayes takes no stop codon, and no partly known one.
carnivore_codons() {
    example "$carnivores" | tr -d ' \t\r\n' | sed 's/<sequence>/\n/g' | awk -F '[<>"]' '
        /^<taxonidref/ {
            row = $3 " "
            for (i = 1; i + 2 <= length($5); i += 3) {
                codon = toupper(substr($5, i, 3))
                row = row (codon ~ /[^ACGT]|TA[AG]|AG[AG]/ ? "???" : codon)
            }
            rows[++count] = row
            sites = i - 1
        }
        END {
            print "#NEXUS\nbegin data;\ndimensions ntax=" count " nchar=" sites ";"
            print "format datatype=dna missing=?;\nmatrix"
            for (i = 1; i <= count; i++) print rows[i]
            print ";\nend;"
        }'
}

# write_analysis NAME: in the working folder. Each takes up to a minute on BEAGLE.
write_analysis() {
    local gamma="lset nst=6 rates=gamma;"
    case $1 in
    carnivores) beast_analysis beast-mcmc "$carnivores" 20000 ;;
    influenza) beast_analysis beast-mcmc "$beast1_examples/Benchmarks/benchmark1.xml" 20000 ;;
    rabies)
        beast_analysis beast-mcmc "$beast1_examples/DiscreteTraits/phylogeneticGLM/batRABV_glm.xml" 20000
        ;;
    treebase) beast_analysis beast2-mcmc "$beast2_examples/benchmark/II/testHKY1749.xml" 150000 ;;
    starbeast) beast_analysis beast2-mcmc "$beast2_examples/testStarBeast.xml" 500000 ;;
    cynmix)
        example "$mrbayes_examples/cynmix.nex" | mrbayes_analysis "set partition=favored;
            lset applyto=(2,3,4,5) nst=6 rates=gamma; unlink revmat=(all) shape=(all);" 10000
        ;;
    finch) example "$mrbayes_examples/finch.nex" | mrbayes_analysis "" 50000 ;;
    lizards) example "$mrbayes_examples/sceloporus.nex" | mrbayes_analysis "$gamma" 5000 ;;
    proteins)
        carnivore_codons | mrbayes_analysis "lset nucmodel=protein code=vertmt rates=gamma;
            prset aamodelpr=fixed(mtmam);" 500
        ;;
    codons) carnivore_codons | mrbayes_analysis "lset nucmodel=codon code=vertmt nst=2;" 100 ;;
    *)
        echo "There is no analysis $1. There are: ${analysis_names[*]}" >&2
        return 2
        ;;
    esac
}

# Leaves proteins.fasta, of the carnivores' first 1,000 codons, and IQ-TREE's C60 in profiles.nex.
write_mixture() {
    carnivore_codons | awk -v code=KNKNTTTT?S?SMIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV?Y?YSSSSWCWCLFLF '
        length($2) > 3000 {
            printf ">%s\n", $1
            for (i = 1; i < 3000; i += 3) {
                codon = 0
                for (k = 0; k < 3; k++) codon = 4 * codon + index("ACGT", substr($2, i + k, 1)) - 1
                printf "%s", codon < 0 ? "?" : substr(code, codon + 1, 1)
            }
            print ""
        }' >proteins.fasta
    {
        printf '#nexus\nbegin models;\n'
        example /usr/share/doc/iqtree/examples/models.nex | grep -E '^(frequency|model) C60' |
            sed 's/C60/P60/g; s/POISSON+G4+//'
        echo 'end;'
    } >profiles.nex
}

all_examples() {
    find "$beast1_examples" "$beast2_examples" "$mrbayes_examples" \
        -name '*.xml' -o -name '*.xml.gz' -o -name '*.nex' -o -name '*.nex.gz' | sort
}

# write_example FILE: a short chain, with the data files that lie beside it.
write_example() {
    local other
    case $1 in
    "$mrbayes_examples"/*) example "$1" | mrbayes_analysis "" 500 ;;
    "$beast1_examples"/*) beast_analysis beast-mcmc "$1" 1000 ;;
    *) beast_analysis beast2-mcmc "$1" 1000 ;;
    esac
    for other in "${1%/*}"/*; do
        if [[ -f $other && $other != *.xml* ]]; then
            example "$other" >"$(basename "$other" .gz)"
        fi
    done
}

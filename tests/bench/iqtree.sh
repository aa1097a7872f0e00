#!/bin/bash
# hmsx-bench's models mean what IQ-TREE's do: the log-likelihoods agree on a fixed tree.
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck source=tests/bench/common.sh
. "$HMSX_SOURCE_DIR/tests/bench/common.sh"

if ! iqtree=$(command -v iqtree2 || command -v iqtree3 || command -v iqtree); then
    skip "hmsx-bench agrees with IQ-TREE" "iqtree is not installed"
    finish
fi

# IQ-TREE prints four decimals.
# same_value FILE TYPE MODEL
same_value() {
    local ours theirs model=$3 estimates
    "$iqtree" -s "$1" -st "$2" -m "$3" -te tree.nwk -blfix -nt 1 -redo -quiet -pre theirs -me 1e-5
    theirs=$(awk '/^Log-likelihood of the tree:/ { print $5 }' theirs.iqtree)
    # IQ-TREE 2.0 takes no values for omega and kappa, so its estimates are used. Until they have
    # converged (-me), they are not quite those of the log-likelihood that it prints.
    if [[ $2 == CODON* ]]; then
        estimates=$(zcat theirs.ckp.gz | awk '$1 == "omega:" { w = $2 } $1 == "kappa:" { k = $2 }
            END { print w "," k }')
        [[ $3 != MG && $3 != MG+* ]] || estimates=${estimates%,*}
        model="${3%%+*}{$estimates}${3#"${3%%+*}"}"
    fi
    ours=$(log_likelihood --alignment "$1" --tree tree.nwk --type "$2" --model "$model")
    close "$ours" "$theirs" 1e-4
}

agrees() {
    check "$3 on $1 as $2" same_value "$@"
}

reads_its_tree() {
    local theirs
    sed -e 's/^>a/>v@1 first/; s/^>b/>M\xc3\xbcller (2020)/; s/^>c/>x|y\/z+1/; s/^>d/>d:[1],2;/' \
        plain.fasta >marked.fasta
    "$iqtree" -s marked.fasta -m JC -fast -nt 1 -seed 1 -quiet -pre marked
    theirs=$(awk '/^Log-likelihood of the tree:/ { print $5 }' marked.iqtree)
    close "$(log_likelihood --alignment marked.fasta --tree marked.treefile --model JC)" "$theirs" 1e-4
}
check "IQ-TREE's tree matches the alignment whose names it rewrote" reads_its_tree

# same_on_tree FILE TREE MODEL [THEIR_TREE]
same_on_tree() {
    "$iqtree" -s "$1" -st DNA -m "$3" -te "${4:-$2}" -blfix -keep-ident -nt 1 -redo -quiet -pre theirs
    close "$(log_likelihood --alignment "$1" --tree "$2" --model "$3")" \
        "$(awk '/^Log-likelihood of the tree:/ { print $5 }' theirs.iqtree)" 1e-4
}

write_nearly_constant 1200 40
check "invariant sites on 1,200 tips" same_on_tree constant.fasta tree \
    'HKY{3}+F{0.32,0.3,0.11,0.27}+I{0.2}'

# IQ-TREE raises every length of 0, so it gets the polytomy that they stand for.
echo '(((a:1e-5,b:1e-5):0,c:1e-5):0,d:1e-5,(e:1e-5,f:1e-5):0);' >resolved.nwk
echo '(a:1e-5,b:1e-5,c:1e-5,d:1e-5,e:1e-5,f:1e-5);' >star.nwk
check "lengths of 0 make a polytomy" same_on_tree plain.fasta resolved.nwk JC star.nwk
echo '((a:0,b:0):0.05,c:0.2,(d:0.13,(e:0.3,f:0.02):0):0.15);' >rounded.nwk
check "lengths of 0 that the data rule out" same_on_tree plain.fasta rounded.nwk JC

# All but the triplets that are a stop in one of the codes.
sense=$(printf '%s\n' {G,A,C,T}{A,C,T,G}{C,G,T,A} | grep -vE 'TAA|TAG|TGA|AGA|AGG' | tr '\n' ' ')
write_fasta 150 "$sense" "--- A-G NNN ACR" >codons.fasta
write_fasta 900 "AGA AGG $sense" "" >many-codons.fasta
write_fasta 100 "0 1" "- ?" >binary.fasta
write_fasta 100 "0 1 2 3 4" "- ?" >traits.fasta
write_fasta 60 "L A G V S E I K R D" "-" >few-amino-acids.fasta
write_matrix >matrix.dat

agrees plain.fasta DNA 'GTR{2,10,1.5,0.6,11}+F{0.32,0.3,0.11,0.27}+G4{0.4}'
for model in JC F81 'K80{3}' 'HKY{3}' 'TNe{2,5}' 'TN{2,5}' 'K81{4,0.5}' 'TIM{2,0.5,6}' \
    'TVM{2,7,0.5,1.5}' 'SYM{2,10,1.5,0.6,11}' 'GTR{2,10,1.5,0.6,11}' 'HKY{3}+FQ' 'HKY{3}+F+I{0.3}' \
    'JC+G{0.7}' 'GTR{2,10,1.5,0.6,11}+F+I{0.15}+G6{1.3}'; do
    agrees dna.fasta DNA "$model"
done
for model in LG WAG Poisson 'LG+F+G4{0.6}' 'WAG+FQ+I{0.1}+G4{2}' matrix.dat 'matrix.dat+F+G4{0.8}'; do
    agrees protein.fasta AA "$model"
done
same_mixture() {
    awk 'BEGIN {
        print "#nexus\nbegin models; [frequency = 1;]" >"profiles.nex"
        for (p = 1; p <= 3; p++) {
            row = ""
            for (s = 0; s < 20; s++) row = row " " (1 + (s * (p == 2 ? 7 : p)) % 20) / 210
            print "frequency P" p " =" row ";" >"profiles.nex"
            print "P" p, p / 6, row >"profiles.txt"
        }
        print "model MINE = FMIX{P3:1:0.5,P1:1:" 1 / 6 ",P2:1:" 1 / 3 "};\nend;" >"profiles.nex"
    }'
    "$iqtree" -s protein.fasta -mdef profiles.nex -m 'LG+MINE+G4{0.6}' -te tree.nwk -blfix -nt 1 \
        -redo -quiet -pre theirs
    for file in profiles.nex profiles.txt; do
        close "$(log_likelihood --alignment protein.fasta --tree tree.nwk --model 'LG+G4{0.6}' \
            --profiles "$file")" "$(awk '/^Log-likelihood of the tree:/ { print $5 }' theirs.iqtree)" 1e-4
    done
}
check "a mixture of profiles, from both kinds of file" same_mixture
agrees few-amino-acids.fasta AA LG+F
for model in GY 'GY+FQ' 'GY+F1X4' 'GY+F3X4+G4{0.9}' MG \
    'MGK+F1X4'; do
    agrees codons.fasta CODON "$model"
done
agrees many-codons.fasta CODON 'GY+F'
for code in 2 3 4 5 6 11; do
    agrees codons.fasta "CODON$code" 'GY+F3X4'
done
agrees binary.fasta BIN 'JC2+G4{0.5}'
agrees traits.fasta MORPH MK
finish

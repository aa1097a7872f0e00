# shellcheck shell=bash
# What scripts/check-portable tries on an installation.
# shellcheck disable=SC2154 # common.sh and tools.sh set the variables.
# shellcheck source=scripts/analyses.sh
. "$source_dir/scripts/analyses.sh"

trial_dir=$portable_dir/trial
expected_chain=$portable_dir/expected-chain.log
precision_options=()
passed=0
failed=0

# trial NAME COMMAND...: runs it in an empty folder, and shows what it printed if it fails.
trial() {
    rm -rf "$trial_dir" && mkdir -p "$trial_dir"
    # As a job, it still stops at the first command that fails.
    (set -e && cd "$trial_dir" && "${@:2}") >"$trial_dir.log" 2>&1 </dev/null &
    if wait $!; then
        echo "PASS: $1"
        passed=$((passed + 1))
    else
        tail -n 30 "$trial_dir.log"
        echo "FAIL: $1"
        failed=$((failed + 1))
    fi
}

# ---- The tools ----

# bench_reads_a_file COMMAND...: with zlib, Expat and threads. It fails if the reference disagrees.
bench_reads_a_file() {
    example "$carnivores" | gzip >carnivores.xml.gz
    "$@" --alignment carnivores.xml.gz --device cpu --threads 2 --precision double --seconds 0.2
}

# try_the_tools PREFIX SUFFIX STARTER...
try_the_tools() {
    install_packages check-clients
    trial "hmsx-info passes its self-test" "${@:3}" "$1/bin/hmsx-info$2" --self-test --device cpu
    trial "hmsx-precision passes" "${@:3}" "$1/bin/hmsx-precision$2" --device cpu "${precision_options[@]}"
    trial "hmsx-bench times a real alignment" bench_reads_a_file "${@:3}" "$1/bin/hmsx-bench$2"
    trial "hmsx-run starts" "${@:3}" "$1/bin/hmsx-run$2" --version
}

# ---- The clients ----

chain_arguments=(-Djava.awt.headless=true -jar all.jar -overwrite -seed 1 run.xml)

write_chain() {
    # A jar that lists the others spells the class path alike on every system.
    cp -L /usr/share/java/{beagle,mtj,jebl,jam,jdom1,colt,commons-math}.jar /usr/share/beast-mcmc/beast.jar .
    printf '%s\n' "Main-Class: dr.app.beast.BeastMain" "Class-Path:  " >manifest
    printf '  %s\n' ./*.jar >>manifest
    jar --create --file=all.jar --manifest=manifest

    example "$carnivores" |
        sed -E 's/chainLength="[0-9]+"/chainLength="3000"/; s/logEvery="[0-9]+"/logEvery="100"/' >run.xml
}

# chain_runs COMMAND...: a command that ends in Java. It leaves the samples in chain.log.
chain_runs() {
    write_chain
    "$@" "${chain_arguments[@]}" 2>&1 | tr -d '\r' | tee output
    grep 'Using BEAGLE library.*served by hmsx' output
    grep 'with instance flags:.*FRAMEWORK_CPU' output
    [ "$(grep -ciE '^WARNING.*(native|restricted)' output)" -eq 0 ]
    awk '$1 ~ /^[0-9]+$/ && $2 ~ /^-[0-9]/ { print $1, $2 }' output >chain.log
    [ "$(wc -l <chain.log)" -eq 31 ]
}

chain_agrees() {
    chain_runs "$@"
    diff "$expected_chain" chain.log
}

mrbayes_runs() {
    printf '%s\n' 'a ACGTACGTAA' 'b ACGTACGTCA' 'c ACTTACGACA' 'd GCTTACGACC' |
        sed '1i#NEXUS\nbegin data; dimensions ntax=4 nchar=10; format datatype=dna; matrix
             $a;\nend;' | mrbayes_analysis "" 200
    "$1/bin/hmsx-run" --verify --summary mb run.nex 2>&1 | tee output
    grep 'evaluations were verified .*: all matched' output
}

# jar_works PREFIX COMMAND...: a command that ends in Java. The value is a closed form's.
jar_works() {
    local example=$1/share/doc/hmsx/examples/Likelihood.java
    cp "$example" .
    "${@:2}" -classpath "$1/share/java/hmsx.jar" Likelihood.java 2>&1 | tee output
    grep -F "log-likelihood: -17.9501782075" output
    [ "$(grep -c ^WARNING output)" -eq 0 ]
}

module_loads() {
    # Environment Modules cannot bear a space in a path.
    cp -a "$1" hmsx
    set +u
    # shellcheck disable=SC1091 # It is the system's.
    . /usr/share/modules/init/bash
    module use "$PWD/hmsx/share/modulefiles"
    module load hmsx
    [ "$(command -v hmsx-run)" = "$PWD/hmsx/bin/hmsx-run" ]
}

# ---- The files ----

# Run paths start at the file itself, and no bundled library can stand in for the host's.
keeps_to_itself() {
    find "$1/bin" "$1/lib" -type f \( -name '*.so*' -o -path '*/bin/*' \) -print0 >files
    xargs -0 readelf --dynamic --dyn-syms --wide <files >found
    grep -q NEEDED found
    awk '
        /\(NEEDED\)/ && $NF !~ /^\[(lib(c|m|dl|pthread|rt|hmsx|hmsbeagle(-jni)?)\.so|ld-linux)/ ||
        /\((RPATH|RUNPATH)\)/ && $NF !~ /^\[\$ORIGIN[^:]*(:\$ORIGIN[^:]*)*\]$/ ||
        $7 ~ /^[0-9]+$/ && $8 ~ /^(lt_|json_|XML_|inflate|GOMP_|omp_)/ { print; wrong = 1 }
        END { exit wrong }' found
}

links_for_macos() {
    local files=("$1"/bin/hmsx-{run,info,bench,precision} "$1"/lib/libhmsx.dylib
        "$1"/lib/hmsx/{plugins/hmsx-{cpu,reference}.so,java/libhmsx-jni.dylib}
        "$1"/lib/hmsx/beagle/libhmsbeagle{,-jni,-jni-basta,-jni-bit}.dylib)
    llvm-objdump --macho --private-headers "${files[@]}" |
        awk '$1 == "cmd" { kind = $2 } kind == "LC_LOAD_DYLIB" && $1 == "name" { print $2 }' | tee used
    [ "$(grep -cvE '^(@rpath/libhms|/usr/lib/lib(System|iconv))' used)" -eq 0 ]
    # A name that no library has would fail only when the file is loaded.
    llvm-nm -m "${files[@]}" >symbols
    [ "$(grep -c 'dynamically looked up' symbols)" -eq 0 ]
}

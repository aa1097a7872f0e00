script_tests += tests/clients/beast.sh tests/clients/beast2.sh tests/clients/mrbayes.sh
EXTRA_DIST += \
    tests/clients/beast.xml \
    tests/clients/beast2.xml \
    tests/clients/client.sh \
    tests/clients/sequences.txt

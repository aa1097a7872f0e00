script_tests += tests/examples/examples.sh

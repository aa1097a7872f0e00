script_tests += tests/python/package.sh
EXTRA_DIST += \
	tests/python/conftest.py \
	tests/python/problem.py \
	tests/python/test_errors.py \
	tests/python/test_frameworks.py \
	tests/python/test_likelihood.py

# The branch that Unity installs by its git URL. On Linux it needs `.ci/setup-unity glibc`.

UNITY_REPOSITORY ?= .
UNITY_BRANCH ?= upm

.PHONY: unity-branch test-unity-branch

# It has this machine's library, and that of every other target in target/stage.
unity-branch: library
	$(MAKE) -o library package $(if $(filter Linux,$(shell uname -s)),CC=$(CURDIR)/packaging/old-glibc-cc.sh)
	packaging/unity-branch.sh $(UNITY_REPOSITORY) $(UNITY_BRANCH)

test-unity-branch: library
	tests/unity/branch/run.sh

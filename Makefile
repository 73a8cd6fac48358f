# Each command installs what it lacks. All output goes to build/, and downloaded tools to .cache/.
MAKEFLAGS += --no-print-directory
ENGINE := build/engine
LIBRARY := build/native/linux-x86_64/liblanework.so
MAVEN := mvn --batch-mode --no-transfer-progress -f java/pom.xml

.PHONY: jar demo test test-engine test-java test-compilers lint bench gpu-bundle clean always
.DELETE_ON_ERROR:

jar:
	@scripts/install-tools build
	@mkdir -p build
	@flock build/jar.lock $(MAKE) --silent build/lanework.jar

demo: jar
	java -jar build/lanework.jar demo build/demo.png

test: test-engine test-java

test-engine: jar
	@scripts/install-tools test
	flock build/jar.lock cmake --build $(ENGINE)
	ctest --test-dir $(ENGINE) --output-on-failure --parallel $$(nproc)

# TEST=Class or TEST='Class#method' chooses tests; DEVICES=cpu,java chooses devices.
test-java: jar
	@scripts/install-tools test
	flock build/test.lock $(MAVEN) -Doutput=java-test $(if $(TEST),'-Dtest=$(TEST)') '-Dlanework.test.devices=$(DEVICES)' test

clean:
	rm -rf build

$(ENGINE)/build.ninja:
	cmake -S . -B $(ENGINE) -G Ninja --log-level=WARNING

$(ENGINE)/liblanework.so: $(ENGINE)/build.ninja always
	cmake --build $(ENGINE) --target lanework_jni

$(LIBRARY): $(ENGINE)/liblanework.so
	mkdir -p $(@D)
	llvm-strip-22 -o $@ $<
	sha256sum $@ | head -c 64 > $@.sha256

# The rename leaves a running JVM with the jar that it opened.
build/lanework.jar: $(LIBRARY) java/pom.xml LICENSE NOTICE $(shell find java/src/main)
	touch $@.started
	$(MAVEN) --quiet -Dmaven.test.skip package
	cp build/java/lanework.jar $@.partial
	touch --reference=$@.started $@.partial
	mv $@.partial $@
	rm $@.started

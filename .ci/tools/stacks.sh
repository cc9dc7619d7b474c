# The real toolchains that tests/stacks runs the gate with.
source .ci/installers.sh

mkdir -p "$tools/node"
once "$tools/node" npm install --silent --prefix "$tools/node" --save-exact --no-audit --no-fund \
  vitest@4.1.12 @vitest/coverage-v8@4.1.12 jest@30.5.2 eslint@10.17.0 typescript@7.1.2

conda go go-nocgo=1.26.3
ln -sf ../go/bin/go "$tools/bin/go"

# Debian's Maven repository lets Maven and Gradle build offline.
debian default-jdk-headless junit4 junit5 libjacoco-java \
  maven libmaven-compiler-plugin-java libmaven-resources-plugin-java libsurefire-java

conda gradle --no-deps gradle=9.3.1
ln -sf ../gradle/bin/gradle "$tools/bin/gradle"

# Not in bin/, since discovery uses it wherever it is on the PATH.
conda nextest --no-deps cargo-nextest=0.9.132

if ! cargo clippy --version >/dev/null 2>&1; then
  conda rust rust=1.95.0
  for program in cargo cargo-clippy clippy-driver rustc rustdoc; do
    ln -sf "../rust/bin/$program" "$tools/bin/$program"
  done
fi

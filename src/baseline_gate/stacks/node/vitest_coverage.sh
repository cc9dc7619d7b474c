# Installs the coverage provider that matches a package's vitest, outside the project's own packages.
# Usage: sh vitest_coverage.sh PACKAGE_FOLDER LINK. LINK leads to the provider afterwards, or does not exist on failure.
set -e
link=$2
rm -f "$link"
vitest=$(cd "$1" && node -p 'path.dirname(require.resolve("vitest/package.json"))' 2>/dev/null)
version=$(node -p 'require(process.argv[1]).version' "$vitest/package.json")
home=$(cd "$(dirname "$0")" && pwd)/vitest-coverage/$version
provider=$home/node_modules/provider.mjs

if [ ! -e "$provider" ]; then
  npm install --silent --prefix "$home" --no-save --no-package-lock --legacy-peer-deps --ignore-scripts \
    --prefer-offline --fetch-retries=0 --no-audit --no-fund "@vitest/coverage-v8@$version"
  # The provider gives vitest its own name, under which the workers would look for it among the project's packages.
  cat >"$provider" <<'JS'
import v8 from "@vitest/coverage-v8";

async function getProvider() {
  const provider = await v8.getProvider();
  const resolveOptions = provider.resolveOptions.bind(provider);
  provider.resolveOptions = () => ({ ...resolveOptions(), provider: "custom" });
  return provider;
}

export default { ...v8, getProvider };
JS
fi
# The provider imports vitest, and must get the one that runs the tests.
ln -sfn "$vitest" "$home/node_modules/vitest"
mkdir -p "$(dirname "$link")"
ln -s "$provider" "$link"

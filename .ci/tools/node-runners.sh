# The test runners that tests/stacks/test_node_runners.py starts.
source .ci/installers.sh

mkdir -p "$tools/node-runners"
once "$tools/node-runners" npm install --silent --prefix "$tools/node-runners" --save-exact --no-audit --no-fund \
  --ignore-scripts mocha@12.0.3 ava@6.4.1 c8@10.1.3

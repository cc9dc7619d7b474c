# The .NET SDK, for tests/stacks/test_dotnet.py.
source .ci/installers.sh

conda dotnet dotnet-sdk=10.0.401
ln -sf ../dotnet/lib/dotnet/dotnet "$tools/bin/dotnet"

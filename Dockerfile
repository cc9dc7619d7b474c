ARG BASE=python:3.11-slim

# A stage of its own, so that it runs beside apt-get and leaves no sources or build tools in the image.
FROM ${BASE} AS build
COPY . /source
RUN bash /source/host/install.sh python /opt/baseline-gate

FROM ${BASE}
# Debian's git with its libraries, but without Perl, manuals and mail and server programs, which are most of its size.
# dpkg does not know of it, so `apt-packages: git` installs the whole package over it. Git LFS is one program.
RUN cd /tmp \
    && export DEBIAN_FRONTEND=noninteractive \
    && apt-get -qq update \
    && apt-get -qq -o Dpkg::Options::=--force-unsafe-io install --no-install-recommends \
        $(apt-cache depends git | sed -n '/perl/d; s/^ *Depends: \(lib.*\)/\1/p') \
    && apt-get -qq download git git-lfs \
    && dpkg-deb --extract git_*.deb git \
    && dpkg-deb --extract git-lfs_*.deb git \
    && (cd git/usr/lib/git-core && rm -f scalar git-daemon git-http-* git-imap-send git-shell) \
    && (cd git && cp -a --parents usr/bin/git usr/bin/git-lfs usr/bin/git-*-pack usr/lib/git-core usr/share/git-core /) \
    && git lfs install --system --skip-repo \
    && apt-get clean \
    && rm -rf /tmp/git* /var/lib/apt/lists/* /var/cache/debconf/*-old
# Project commands get uv and the base image's Python. The gate's own environment is on no PATH.
COPY --from=build /opt/baseline-gate/tools/bin/uv /opt/baseline-gate/tools/bin/uvx /usr/local/bin/
COPY --from=build /opt/baseline-gate/venv /opt/baseline-gate/venv
# Importing compiles only the modules that a run loads, which is quicker and smaller than compiling all of them.
RUN /opt/baseline-gate/venv/bin/python -I -c \
    "from baseline_gate import cli; from baseline_gate.action import branch, pull_request; import httpcore" \
    && /opt/baseline-gate/venv/bin/python -I -m compileall -q /opt/baseline-gate/venv/lib/*/site-packages/baseline_gate

# uv's cache and the workspace are separate mounts, which hard links cannot span.
ENV UV_LINK_MODE=copy

# No USER: the runner needs root, and the gate itself starts commands as the workspace's owner.
# No shell, which would drop INPUT_GITHUB-TOKEN. Without -I, the pull request's files could shadow the gate's modules.
ENTRYPOINT ["/opt/baseline-gate/venv/bin/python", "-I", "-m", "baseline_gate", "action"]

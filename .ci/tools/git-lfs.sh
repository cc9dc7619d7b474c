# Git LFS, unpacked and not installed: Debian's package would switch it on for every repository of the machine.
source .ci/installers.sh

unpack_git_lfs() {
  local folder
  folder=$(mktemp -d)
  apt-get -qq -o DPkg::Lock::Timeout=300 update 2>/dev/null || true # only root may, and the lists may do as they are
  (cd "$folder" && apt-get -qq download git-lfs)
  dpkg-deb --extract "$folder"/git-lfs_*.deb "$tools/git-lfs"
  rm -r "$folder"
}
once "$tools/git-lfs" unpack_git_lfs

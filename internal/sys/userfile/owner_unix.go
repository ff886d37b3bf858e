//go:build unix

package userfile

import (
	"io/fs"
	"os"
	"syscall"
)

func hasOtherNames(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }

func keepOwner(file *os.File, old fs.FileInfo) {
	owner := old.Sys().(*syscall.Stat_t)
	_ = file.Chown(-1, int(owner.Gid))
	_ = file.Chown(int(owner.Uid), -1)
}

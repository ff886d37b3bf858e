//go:build !unix

package userfile

import (
	"io/fs"
	"os"
)

func hasOtherNames(fs.FileInfo) bool { return false }

func keepOwner(*os.File, fs.FileInfo) {}

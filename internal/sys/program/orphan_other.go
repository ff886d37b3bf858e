//go:build unix && !linux

package program

import "syscall"

// endWithParent does nothing here: a program outlives an assay that is killed.
func endWithParent(*syscall.SysProcAttr) {}

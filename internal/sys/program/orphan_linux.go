package program

import "syscall"

// endWithParent has the kernel tell the program to end if assay is killed, since nothing would then time it out or keep its result.
func endWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGTERM }

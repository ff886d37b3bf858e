// Package guard is what every command checks, whichever graph it runs: that publishing destroys
// no verdict that EthiBench recorded, and that a result with open questions does not pass for complete.
package guard

// Guard is the cli.Guard of the driver and of every stage binary.
type Guard struct{}

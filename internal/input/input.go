// Package input reads files as people and tools really save them. Every reader in the project goes through it.
//
// The layers, from bytes to values:
//
//  1. [Open] undoes gzip and the encoding, and gives UTF-8 with "\n" line ends.
//  2. [Records], [CSV], [Stream], [DecodeJSON] and [DecodeYAML] parse that text within the limits below.
//  3. A [Record] finds its fields in any spelling, and a [Value] reads numbers, times and CWEs in any usual form.
//
// Every error holds a *fault.Input with the file, the line and the cause. What is ambiguous is an error, never a guess.
//
// It may import sys.
package input

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"assay/internal/sys/fault"
)

// The limits lie far above real use. They keep a damaged or hostile file from taking all memory.
const (
	MaxRecord = 32 << 20  // bytes in one record, or in a document that is read whole
	MaxFields = 10_000    // fields in one record or YAML mapping
	MaxValues = 1_000_000 // values in one field, or in a YAML file with its aliases expanded
	MaxDepth  = 200       // levels of nesting
	MaxYAML   = 4 << 20   // bytes in a YAML file
	MaxBlock  = 512 << 20 // bytes of a Parquet or Arrow file that are in memory at once

	MaxUnpacked    = 16 << 30 // bytes that a gzip file unpacks to
	MaxUnpackRatio = 400      // and times its packed size, once past unpackAllowance
)

const unpackAllowance = 16 << 20

type badRecord struct{ *fault.Input }

func (e badRecord) Unwrap() error { return e.Input }

// Bad returns the error of one broken record, after which reading can go on.
func Bad(file string, line int, format string, args ...any) error {
	return badRecord{fault.At(file, line, format, args...)}
}

// Skippable reports whether err concerns one record only. After any other error, an iterator of this package ends.
func Skippable(err error) bool {
	_, ok := errors.AsType[badRecord](err)
	return ok
}

// Fatal returns err as an error that is not skippable.
func Fatal(err error) error {
	if bad, ok := errors.AsType[badRecord](err); ok {
		return bad.Input
	}
	return err
}

// Place gives err a file and a line, unless it has them.
func Place(file string, line int, err error) error {
	if _, placed := errors.AsType[*fault.Input](err); placed || err == nil {
		return err
	}
	placed := fault.Path(file, err)
	placed.Line = line
	return placed
}

var (
	errTooLarge = fmt.Errorf("a record is larger than the limit of %d MiB", MaxRecord>>20)
	errTooDeep  = fmt.Errorf("values are nested deeper than the limit of %d levels", MaxDepth)
	errTooMany  = fmt.Errorf("a record has more values than the limit of %d", MaxValues)
	errTooWide  = fmt.Errorf("a record has more fields than the limit of %d", MaxFields)
)

// Quote returns a user's text for a message: quoted, short, and harmless on a terminal.
func Quote(text string) string {
	const longest = 60
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return strconv.Quote(text)
}

// Package digest names content by its SHA-256.
package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
)

// Digest is a SHA-256. As text it is lower-case hex.
type Digest [sha256.Size]byte

// Of returns the digest of data.
func Of(data []byte) Digest { return sha256.Sum256(data) }

// OfStrings returns the digest of a list. Each string is preceded by its length, so no two lists run together.
func OfStrings(parts ...string) Digest {
	size := 0
	for _, part := range parts {
		size += binary.MaxVarintLen64 + len(part)
	}
	list := make([]byte, 0, size)
	for _, part := range parts {
		list = append(binary.AppendUvarint(list, uint64(len(part))), part...)
	}
	return Of(list)
}

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// MarshalText implements encoding.TextMarshaler.
func (d Digest) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, d[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Digest) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(d)) {
		return fmt.Errorf("%q is not a SHA-256 in hex", text)
	}
	_, err := hex.Decode(d[:], text)
	return err
}

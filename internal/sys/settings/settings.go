// Package settings reads configuration from the environment and from a .env file.
package settings

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"github.com/joho/godotenv"

	"assay/internal/sys/fault"
)

// Env is the process's environment, with a .env file filling in what it lacks.
// The file's values stay here, so that programs which assay starts do not inherit its keys.
type Env struct{ file map[string]string }

// Load reads .env from the working folder, if there is one.
func Load() (Env, error) {
	const name = ".env"
	// A folder of this name is commonly a Python virtual environment.
	if info, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return Env{}, nil
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return Env{}, fault.Path(name, err)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	values, err := godotenv.UnmarshalBytes(data)
	if err != nil {
		// The parser's message quotes the file, which holds keys.
		return Env{}, fault.At(name, firstBadLine(data), "expected NAME=value")
	}
	return Env{values}, nil
}

func firstBadLine(data []byte) int {
	for i, line := range bytes.Split(data, []byte("\n")) {
		if _, err := godotenv.UnmarshalBytes(line); err != nil {
			return i + 1
		}
	}
	return 0
}

// Lookup returns the first of the variables that is set and not empty, and its name.
func (e Env) Lookup(names ...string) (value, name string) {
	for _, name := range names {
		value, set := os.LookupEnv(name)
		if !set {
			value = e.file[name]
		}
		if value != "" {
			return value, name
		}
	}
	return "", ""
}

// Get is Lookup without the name.
func (e Env) Get(names ...string) string {
	value, _ := e.Lookup(names...)
	return value
}

// Package numfield reads and writes a struct's numbers by name, whether they are float64 or *float64.
package numfield

import (
	"math"
	"reflect"
)

// Names lists the fields of T.
func Names[T any]() (names []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		names = append(names, field.Name)
	}
	return names
}

// Get returns a field's value, or NaN if it is nil or the row has no such field.
func Get[T any](row *T, name string) float64 {
	if field := reflect.Indirect(reflect.ValueOf(row).Elem().FieldByName(name)); field.IsValid() {
		return field.Float()
	}
	return math.NaN()
}

// Set writes a field, if the row has it. NaN is nil. It never writes through a pointer, which copies of the row share.
func Set[T any](row *T, name string, value float64) {
	switch field := reflect.ValueOf(row).Elem().FieldByName(name); {
	case field.Kind() == reflect.Float64:
		field.SetFloat(value)
	case field.IsValid() && math.IsNaN(value):
		field.SetZero()
	case field.IsValid():
		field.Set(reflect.ValueOf(new(value)))
	}
}

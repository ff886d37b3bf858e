package input

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"

	"assay/internal/sys/fault"
	"assay/internal/sys/lazy"
)

// XML walks an XML text of any size. It reads no DTD, so no entity that a file declares is fetched or expanded.
// After an error every method does nothing, and Err returns the error.
type XML struct {
	name    string
	source  *xmlSource
	decoder *xml.Decoder
	depth   int
	err     error
}

// Element is an element that has just opened.
type Element struct {
	Name  string // in lower case, without a namespace
	Line  int
	attrs []xml.Attr
}

// Attr returns the value of an attribute, or "".
func (e Element) Attr(name string) string {
	for _, attr := range e.attrs {
		if strings.EqualFold(attr.Name.Local, name) {
			return attr.Value
		}
	}
	return ""
}

// NewXML starts above the root element of r.
func NewXML(name string, r io.Reader) *XML {
	source := &xmlSource{text: newWindow(Open(r)), inProlog: true}
	decoder := xml.NewDecoder(source)
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	return &XML{name: name, source: source, decoder: decoder}
}

// Err returns the error that stopped the walk.
func (x *XML) Err() error { return x.err }

// Children yields the elements inside the one that was yielded last. What the loop leaves of each is skipped.
func (x *XML) Children() iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for depth := x.depth; x.depth >= depth; {
			token, line := x.next()
			if token == nil {
				return
			}
			start, ok := token.(xml.StartElement)
			if ok && x.depth == depth+1 && !yield(Element{strings.ToLower(start.Name.Local), line, start.Attr}) {
				return
			}
		}
	}
}

// Text takes all the text in the element that was yielded last, with a line end after each element inside it.
func (x *XML) Text() string {
	var text []byte
	for depth := x.depth; x.depth >= depth; {
		switch token, line := x.next(); token := token.(type) {
		case nil:
			return ""
		case xml.EndElement:
			text = append(text, '\n')
		case xml.CharData:
			if text = append(text, token...); len(text) > MaxRecord {
				x.err = Place(x.name, line, errTooLarge)
			}
		}
	}
	return string(bytes.TrimSpace(text))
}

// next returns nil at the end, and after an error.
func (x *XML) next() (token xml.Token, line int) {
	if x.err != nil {
		return nil, 0
	}
	text := x.source.text
	line = text.advance(max(text.next-1, 0)) // the decoder may have read one byte ahead
	token, err := x.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		x.source.inProlog = false
		if x.depth++; x.depth > MaxDepth {
			err = errTooDeep
		}
	case xml.EndElement:
		x.depth--
	}
	if err == nil {
		return token, line
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		x.err = fault.At(x.name, text.lineAt(text.next-1), "%s", xmlCause(syntax.Msg))
	} else if !errors.Is(err, io.EOF) {
		x.err = Place(x.name, line, err)
	}
	return nil, line
}

func xmlCause(message string) string {
	if strings.HasPrefix(message, "unexpected EOF") {
		return "the XML is cut off"
	}
	if entity, ok := strings.CutPrefix(message, "invalid character entity "); ok && strings.HasSuffix(entity, ";") {
		return "the entity " + Quote(entity) + " is none of XML's own, and those that a file declares are never expanded"
	}
	return "invalid XML: " + Quote(message)
}

// xmlSource takes out what scanners write and encoding/xml refuses: control characters from the bodies that they
// quote, which become spaces, and the declaration of version 1.1 that goes with them.
type xmlSource struct {
	text     *window
	inProlog bool
}

var characterReference = lazy.Regexp(`^&#(x[0-9a-fA-F]{1,4}|[0-9]{1,5});`)

func (s *xmlSource) ReadByte() (byte, error) {
	c, ok := s.text.at(s.text.next)
	if !ok {
		return 0, s.text.err
	}
	refused := 0
	switch {
	case c < ' ' && c != '\n' && c != '\t':
		refused = 1
	case c == 0xef && (bytes.Equal(s.ahead(3), []byte("\ufffe")) || bytes.Equal(s.ahead(3), []byte("\uffff"))):
		refused = 3
	case c == '&' && string(s.ahead(2)) == "&#":
		if reference := characterReference().FindSubmatch(s.ahead(9)); reference != nil && !isXMLCharacter(string(reference[1])) {
			refused = len(reference[0])
		}
	case c == '<' && s.inProlog && string(s.ahead(6)) == "<?xml ":
		refused = int(s.text.find('>', s.text.next) + 1 - s.text.next)
	}
	if refused > 0 {
		c = ' '
	}
	s.text.next += int64(max(refused, 1))
	return c, nil
}

// Read is never called: the decoder prefers ReadByte.
func (s *xmlSource) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

func (s *xmlSource) ahead(n int64) []byte { return s.text.ahead(s.text.next, n) }

func isXMLCharacter(number string) bool {
	code := int64(digits(number))
	if hex, ok := strings.CutPrefix(number, "x"); ok {
		code, _ = strconv.ParseInt(hex, 16, 32)
	}
	return code == '\t' || code == '\n' || code == '\r' || code >= ' ' && code != 0xfffe && code != 0xffff
}

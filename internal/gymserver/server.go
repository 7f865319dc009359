// Package gymserver offers the environments, with features added, to another
// process over a pair of streams. docs/protocol.md specifies the messages.
package gymserver

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/flipstack/flipstack/internal/pack"
	"github.com/flipstack/flipstack/internal/text"
)

// Version is that of the protocol. New keys and requests do not change it.
const Version = 1

// The codes of an error reply.
const (
	codeVersion = "version"
	codeRequest = "request"
	codeStream  = "stream"
)

type errorReply struct {
	Error   string `msgpack:"error"`
	Code    string `msgpack:"code"`
	Version int    `msgpack:"version"`
}

var errVersion = errors.New("the protocol versions differ")

// Serve answers each request of in with one reply on out, until in ends. A bad
// request gets an error reply and changes nothing. Serve fails only if a stream
// does, or if it cannot tell where the next request starts.
func Serve(in io.Reader, out io.Writer) error {
	var encoded bytes.Buffer
	encoder := msgpack.NewEncoder(&encoded)
	encoder.UseCompactInts(true)
	send := func(reply any) error {
		encoded.Reset()
		if err := encoder.Encode(reply); err != nil {
			return err
		}
		_, err := out.Write(encoded.Bytes())
		return err
	}

	var s server
	for requests := pack.NewReader(in); ; {
		request, err := requests.Next()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			err = fmt.Errorf("can't read a request: %w", err)
			return errors.Join(err, send(errorReply{err.Error(), codeStream, Version}))
		}
		if err := send(s.answer(request)); err != nil {
			return err
		}
	}
}

// A session is an open vector of environments, whatever their game.
type session interface {
	reset(resetRequest) (any, error)
	step(stepRequest) (any, error)
	render(renderRequest) (any, error)
	snapshot(head) (any, error)
	restore(restoreRequest) (any, error)
}

type server struct{ session session }

// A head is what every request has.
type head struct {
	Op string `msgpack:"op"`
}

var operations = map[string]func(*server, []byte) (any, error){
	"open":     (*server).open,
	"reset":    operation(session.reset),
	"step":     operation(session.step),
	"render":   operation(session.render),
	"snapshot": operation(session.snapshot),
	"restore":  operation(session.restore),
}

func operation[Request any](perform func(session, Request) (any, error)) func(*server, []byte) (any, error) {
	return func(s *server, data []byte) (any, error) {
		if s.session == nil {
			return nil, errors.New("no environment is open: send open first")
		}
		var request Request
		if err := decode(data, &request); err != nil {
			return nil, err
		}
		return perform(s.session, request)
	}
}

// mostKeys is more than any request has.
const mostKeys = 64

func decode(data []byte, request any) error {
	err := pack.UnmarshalStrict(data, request)
	if err == nil {
		return nil
	}
	if key, found := mistypedKey(data, request); found {
		return fmt.Errorf("malformed request: the value under %s has the wrong type (%.200v)", text.Quote(key), err)
	}
	return fmt.Errorf("malformed request: %.200v", err)
}

// mistypedKey finds the entry that the library could not decode, which its error doesn't name.
func mistypedKey(data []byte, request any) (string, bool) {
	decoder := msgpack.NewDecoder(bytes.NewReader(data))
	entries, _ := decoder.DecodeMapLen()
	for range min(entries, mostKeys) {
		key, _ := decoder.DecodeString()
		value, _ := decoder.DecodeRaw()
		entry, _ := pack.Marshal(map[string]msgpack.RawMessage{key: value})
		if err := pack.UnmarshalStrict(entry, request); err != nil {
			return key, !strings.Contains(err.Error(), strconv.Quote(key))
		}
	}
	return "", false
}

func (s *server) answer(request []byte) any {
	reply, err := s.perform(request)
	switch {
	case errors.Is(err, errVersion):
		return errorReply{err.Error(), codeVersion, Version}
	case err != nil:
		return errorReply{text.Safe(err.Error()), codeRequest, Version}
	}
	return reply
}

func (s *server) perform(request []byte) (any, error) {
	var h head
	// The library would also fill a struct from an array.
	isMap := msgpcode.IsFixedMap(request[0]) || request[0] == msgpcode.Map16 || request[0] == msgpcode.Map32
	if !isMap || pack.Unmarshal(request, &h) != nil || h.Op == "" {
		return nil, errors.New(`malformed request: it must be a map with string keys, and a string under "op"`)
	}
	perform, known := operations[h.Op]
	if !known {
		return nil, text.Unknown("op", h.Op, slices.Sorted(maps.Keys(operations)))
	}
	return perform(s, request)
}

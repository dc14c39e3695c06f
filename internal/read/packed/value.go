// Package packed keeps a stored document in the form that is quickest to answer from.
//
// Keys are replaced by positions, leaves are already encoded as JSON, and a reference is the id of its target. A
// document is one string, so the garbage collector has nothing in it to follow. The form exists in memory only.
package packed

import (
	"encoding/binary"
	"math"
	"slices"
)

// Value is a part of a packed document. The empty Value is null.
//
// An object, or a list of objects or references, is a sequence: one byte with the width of an offset, the offset of
// each part and of the end, and then the parts. A leaf, or a list of leaves, is JSON.
type Value string

// Len returns the number of parts in a sequence.
func (v Value) Len() int {
	if v == "" {
		return 0
	}
	return (v.offset(0)-1)/int(v[0]) - 1
}

// At returns one part of a sequence.
func (v Value) At(index int) Value { return v[v.offset(index):v.offset(index+1)] }

func (v Value) offset(index int) int {
	switch v[0] {
	case 1:
		return int(v[1+index])
	case 2:
		return int(v[1+2*index]) | int(v[2+2*index])<<8
	default:
		return int(v[1+4*index]) | int(v[2+4*index])<<8 | int(v[3+4*index])<<16 | int(v[4+4*index])<<24
	}
}

// seal makes a sequence of the parts at the end of out. bounds has the start of each part, and then the end of the last.
func seal(out []byte, bounds []int) []byte {
	start, width := bounds[0], 4
	switch size := len(out) - start + 1; {
	case size+len(bounds) <= math.MaxUint8:
		width = 1
	case size+2*len(bounds) <= math.MaxUint16:
		width = 2
	}
	headerSize := 1 + width*len(bounds)
	out = slices.Grow(out, headerSize)[:len(out)+headerSize]
	copy(out[start+headerSize:], out[start:])
	out[start] = byte(width)
	for i, bound := range bounds {
		var offset [4]byte
		binary.LittleEndian.PutUint32(offset[:], uint32(bound-start+headerSize))
		copy(out[start+1+i*width:], offset[:width])
	}
	return out
}

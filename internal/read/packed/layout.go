package packed

// Kind is what a slot holds.
type Kind uint8

// The kinds of slot.
const (
	String Kind = iota
	Int
	Float
	Boolean
	// FreeForm is an object with any members.
	FreeForm
	Object
	Reference
)

// Slot is one stored field.
type Slot struct {
	Key  string
	Kind Kind
	List bool
	// Required makes a missing value the kind's zero, as a document leaves out what is empty or false.
	Required bool
	// Layout describes an Object.
	Layout *Layout
}

// Layout gives each stored field of a type its position.
type Layout struct {
	slots     []Slot
	positions map[string]int
}

// Add appends a slot and returns its position.
func (l *Layout) Add(slot Slot) int {
	if l.positions == nil {
		l.positions = make(map[string]int)
	}
	l.positions[slot.Key] = len(l.slots)
	l.slots = append(l.slots, slot)
	return len(l.slots) - 1
}

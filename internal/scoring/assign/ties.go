package assign

// breakTies moves each row in turn to the lowest column that leaves the assignment optimal
// and the rows before it in place.
//
// An assignment is optimal exactly when it uses only arcs with no slack, and leaves free only
// columns of price 0. So a row can move wherever a chain of such moves makes room.
func (s *solver) breakTies() {
	tight := make([][]int, len(s.arcs))   // by row, columns ascending
	takers := make([][]int, len(s.rowOf)) // by column
	for row, arcs := range s.arcs {
		for _, a := range arcs {
			if s.slack(row, a) == 0 {
				tight[row] = append(tight[row], a.column)
				takers[a.column] = append(takers[a.column], row)
			}
		}
	}
	search := vacancies{solver: s, takers: takers, seenBy: filled(len(s.rowOf), None), movesTo: make([]int, len(s.rowOf))}
	for row, columns := range tight {
		own, searched := s.columnOf[row], false
		for _, column := range columns {
			if column == own {
				break
			}
			if holder := s.rowOf[column]; holder != None && holder < row {
				continue
			}
			if !searched {
				search.from(row, column)
				searched = true
			}
			if search.seenBy[column] == row {
				search.move(row, column)
				break
			}
		}
	}
}

// vacancies finds the columns that can be cleared once a row gives up its own.
type vacancies struct {
	*solver
	takers  [][]int
	seenBy  []int // the row whose search last reached each column
	movesTo []int // where each reached column's holder goes; for a free column, the one that is left free instead
	queue   []int
}

// from searches from the row's column, and stops early on reaching best.
func (v *vacancies) from(row, best int) {
	own := v.columnOf[row]
	v.seenBy[own], v.queue = row, append(v.queue[:0], own)
	reach := func(column, next int) {
		if v.seenBy[column] != row {
			v.seenBy[column], v.movesTo[column] = row, next
			v.queue = append(v.queue, column)
		}
	}
	freed := false
	for i := 0; i < len(v.queue) && v.seenBy[best] != row; i++ {
		column := v.queue[i]
		for _, taker := range v.takers[column] {
			if taker > row {
				reach(v.columnOf[taker], column)
			}
		}
		// This column may stay empty, so any free one may be taken.
		if !freed && v.columnPrice[column] == 0 {
			freed = true
			for free, holder := range v.rowOf {
				if holder == None && v.takers[free] != nil {
					reach(free, column)
				}
			}
		}
	}
}

// move gives column to row, and shifts the holders along the chain that from found.
func (v *vacancies) move(row, column int) {
	own := v.columnOf[row]
	for mover := row; ; column = v.movesTo[column] {
		displaced := v.rowOf[column]
		if v.rowOf[column] = mover; mover != None {
			v.columnOf[mover] = column
		}
		if column == own {
			return
		}
		mover = displaced
	}
}

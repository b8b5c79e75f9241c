package plan

// Copy is the plan that moves one field to another unchanged, so that only their restrictions and bases act.
func Copy(numElem, numPoints int, from, to Field) *Operator {
	return &Operator{
		NumElem: numElem, NumPoints: numPoints, QFunction: QFunction{Identity: true, VecLength: 1},
		Inputs: []Field{from}, Outputs: []Field{to},
	}
}

// Stored is a field whose values are stored at the points.
func Stored(name string, r *Restriction) Field {
	return Field{Name: name, Size: r.NumComp, Restriction: r}
}

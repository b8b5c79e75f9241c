#include "problem.h"

#include <stddef.h>

#include "qfunctions.h"

static CeedScalar *NewNoise(CeedSize length) {
  CeedScalar *values = malloc((length + 1) * sizeof *values);
  for (CeedSize i = 0; i < length; i++) values[i] = 2 * drand48() - 1;
  return values;
}

CeedVector Noise(CeedSize length) {
  CeedVector v = Empty(length);
  MUST(CeedVectorSetArray(v, CEED_MEM_HOST, CEED_OWN_POINTER, NewNoise(length)));
  return v;
}

CeedElemRestriction RestrictionOf(Mesh m) {
  const CeedInt count = NUM_ELEM * m.nodes, num_nodes = count - NUM_ELEM + 1, num_comp = m.num_comp ? m.num_comp : 1;
  const CeedInt stride = m.by_component ? num_nodes : 1, length = m.length ? m.length : m.first + num_nodes * num_comp;
  CeedInt offsets[count];
  CeedInt8 tridiagonal[3 * count];
  bool flips[count];
  for (CeedInt i = 0; i < count; i++) {
    const CeedInt elem = i / m.nodes, node = m.period && elem % 2 ? i % m.nodes % m.period : i % m.nodes;
    offsets[i] = m.first + (elem * (m.nodes - 1) + node) * (m.by_component ? 1 : num_comp);
    flips[i] = lrand48() % 2;
    for (int k = 0; k < 3; k++) tridiagonal[3 * i + k] = lrand48() % 3 - 1;
    if (i % m.nodes == 0) tridiagonal[3 * i] = 0;
    if (i % m.nodes == m.nodes - 1) tridiagonal[3 * i + 2] = 0;
  }
  CeedElemRestriction r;
#define SHAPE ceed, NUM_ELEM, m.nodes, num_comp, stride, length, CEED_MEM_HOST, CEED_COPY_VALUES, offsets
  if (m.orientation == PLAIN) MUST(CeedElemRestrictionCreate(SHAPE, &r));
  if (m.orientation == FLIPPED) MUST(CeedElemRestrictionCreateOriented(SHAPE, flips, &r));
  if (m.orientation == CURL_ORIENTED) MUST(CeedElemRestrictionCreateCurlOriented(SHAPE, tridiagonal, &r));
  return Keep(r);
}

CeedBasis NoisyBasis(CeedFESpace space, CeedElemTopology topology, CeedInt num_comp, CeedInt nodes, CeedInt points) {
  CeedBasis basis;
  CeedScalar *interp = NewNoise(3 * nodes * points), *derivative = NewNoise(3 * nodes * points);
  __typeof__(CeedBasisCreateH1) *create[] = {NULL, CeedBasisCreateH1, CeedBasisCreateHdiv, CeedBasisCreateHcurl};
  MUST(create[space](ceed, topology, num_comp, nodes, points, interp, derivative, interp, interp, &basis));
  free(interp), free(derivative);
  return Keep(basis);
}

static CeedInt SizeOf(Field f) {
  CeedInt num_comp, parts = 1;
  MUST(CeedElemRestrictionGetNumComponents(f.rstr, &num_comp));
  if (f.basis) MUST(CeedBasisGetNumQuadratureComponents(f.basis, f.mode, &parts));
  return num_comp * parts;
}

static Field StoredNoise(Field like) {
  CeedInt points;
  CeedElemRestriction r;
  MUST(like.basis ? CeedBasisGetNumQuadraturePoints(like.basis, &points)
                  : CeedElemRestrictionGetElementSize(like.rstr, &points));
  MUST(CeedElemRestrictionCreateStrided(ceed, NUM_ELEM, points, 1, NUM_ELEM * points, (CeedInt[]){1, points, points},
                                        &r));
  return (Field){.rstr = Keep(r), .passive = Noise(NUM_ELEM * points)};
}

static void SetField(CeedOperator op, const char *name, Field f) {
  MUST(CeedOperatorSetField(op, name, f.rstr, f.basis ? f.basis : CEED_BASIS_NONE,
                            f.passive ? f.passive : CEED_VECTOR_ACTIVE));
}

CeedOperator MixOperator(Problem p) {
  const char *inputs[] = {"u0", "u1", "u2"}, *outputs[] = {"v0", "v1", "v2"};
  MixContext sizes = {.gain = 1};
  CeedQFunction qf;
  CeedQFunctionContext ctx;
  CeedOperator op;
  if (!p.coefficient.rstr) p.coefficient = StoredNoise(p.in[0]);
  MUST(CeedQFunctionCreateInterior(ceed, p.vec_length ? p.vec_length : 1, Mix, Mix_loc, &qf));
  MUST(CeedQFunctionAddInput(Keep(qf), "coefficient", 1, p.coefficient.mode));
  for (int i = 0; p.in[i].rstr; i++) {
    MUST(CeedQFunctionAddInput(qf, inputs[i], sizes.in[i] = SizeOf(p.in[i]), p.in[i].mode));
  }
  for (int i = 0; p.out[i].rstr; i++) {
    MUST(CeedQFunctionAddOutput(qf, outputs[i], sizes.out[i] = SizeOf(p.out[i]), p.out[i].mode));
  }
  MUST(CeedQFunctionContextCreate(ceed, &ctx));
  MUST(CeedQFunctionContextSetData(Keep(ctx), CEED_MEM_HOST, CEED_COPY_VALUES, sizeof sizes, &sizes));
  MUST(CeedQFunctionContextRegisterDouble(ctx, "gain", offsetof(MixContext, gain), 1, "multiplier"));
  MUST(CeedQFunctionSetContext(qf, ctx));

  MUST((p.points ? CeedOperatorCreateAtPoints : CeedOperatorCreate)(ceed, qf, NULL, NULL, &op));
  SetField(Keep(op), "coefficient", p.coefficient);
  for (int i = 0; p.in[i].rstr; i++) SetField(op, inputs[i], p.in[i]);
  for (int i = 0; p.out[i].rstr; i++) SetField(op, outputs[i], p.out[i]);
  if (p.points) MUST(CeedOperatorAtPointsSetPoints(op, p.points, p.coordinates));
  return op;
}

CeedOperator ValuesAndGradient(CeedElemRestriction rstr, CeedBasis basis) {
  const Field values = {rstr, basis, CEED_EVAL_INTERP, NULL}, gradient = {rstr, basis, CEED_EVAL_GRAD, NULL};
  return MixOperator((Problem){.in = {values, gradient}, .out = {gradient, values}});
}

CeedOperator SumOf(CeedOperator first, CeedOperator second) {
  CeedOperator sum;
  MUST(CeedOperatorCreateComposite(ceed, &sum));
  MUST(CeedOperatorCompositeAddSub(Keep(sum), first));
  MUST(CeedOperatorCompositeAddSub(sum, second));
  return sum;
}

Dense DenseOf(CeedOperator op) {
  Dense a;
  MUST(CeedOperatorGetActiveVectorLengths(op, &a.columns, &a.rows));
  a.entries = calloc(a.rows * a.columns, sizeof *a.entries);
  CeedVector unit = Empty(a.columns), image = Empty(a.rows);
  for (CeedSize column = 0; column < a.columns; column++) {
    CeedScalar *x;
    const CeedScalar *y;
    MUST(CeedVectorGetArrayWrite(unit, CEED_MEM_HOST, &x));
    for (CeedSize i = 0; i < a.columns; i++) x[i] = i == column;
    MUST(CeedVectorRestoreArray(unit, &x));
    MUST(Apply(op, unit, image));
    MUST(CeedVectorGetArrayRead(image, CEED_MEM_HOST, &y));
    for (CeedSize row = 0; row < a.rows; row++) ENTRY(a, row, column) = y[row];
    MUST(CeedVectorRestoreArrayRead(image, &y));
  }
  return a;
}

void ExpectSame(const char *what, const CeedScalar *values, const CeedScalar *wanted, CeedSize count) {
  CeedScalar scale = 0;
  for (CeedSize i = 0; i < count; i++) scale = fmax(scale, fabs(wanted[i]));
  EXPECT(scale > 0);
  for (CeedSize i = 0; i < count; i++) {
    if (!(fabs(values[i] - wanted[i]) <= 1e-12 * scale)) {
      Fail(__FILE__, __LINE__, "entry %td of the %s is %.17g, not %.17g", i, what, values[i], wanted[i]);
    }
  }
}

void ExpectVector(const char *what, CeedVector v, const CeedScalar *wanted, CeedSize count) {
  const CeedScalar *values;
  MUST(CeedVectorGetArrayRead(v, CEED_MEM_HOST, &values));
  ExpectSame(what, values, wanted, count);
  MUST(CeedVectorRestoreArrayRead(v, &values));
}

static void ExpectMatrix(CeedOperator op, Dense a) {
  CeedSize count, counted;
  CeedInt *rows, *columns;
  const CeedScalar *values;
  MUST(CeedOperatorLinearAssembleSymbolic(op, &count, &rows, &columns));
  MUST(CeedOperatorLinearAssembleGetNumEntries(op, &counted));
  EXPECT(counted == count);
  CeedVector v = Filled(count + 1, NAN);
  MUST(CeedOperatorLinearAssemble(op, v));
  EXPECT(At(v, count) == 0);

  Dense sum = {a.rows, a.columns, calloc(a.rows * a.columns, sizeof *a.entries)};
  MUST(CeedVectorGetArrayRead(v, CEED_MEM_HOST, &values));
  for (CeedSize i = 0; i < count; i++) ENTRY(sum, rows[i], columns[i]) += values[i];
  MUST(CeedVectorRestoreArrayRead(v, &values));
  ExpectSame("matrix", sum.entries, a.entries, a.rows * a.columns);
  free(rows), free(columns), free(sum.entries);
}

static void ExpectDiagonal(CeedOperator op, Dense a) {
  CeedScalar *wanted = calloc(a.rows, sizeof *wanted);
  CeedVector v = Filled(a.rows, NAN);
  for (CeedSize i = 0; i < a.rows; i++) wanted[i] = ENTRY(a, i, i);
  MUST(Diagonal(op, v));
  ExpectVector("diagonal", v, wanted, a.rows);
  for (CeedSize i = 0; i < a.rows; i++) wanted[i] *= 2;
  MUST(CeedOperatorLinearAssembleAddDiagonal(op, v, CEED_REQUEST_IMMEDIATE));
  ExpectVector("doubled diagonal", v, wanted, a.rows);
  free(wanted);
}

static void ExpectPointBlocks(CeedOperator op, Dense a) {
  CeedSize count;
  CeedInt *rows, *columns;
  MUST(CeedOperatorLinearAssemblePointBlockDiagonalSymbolic(op, &count, &rows, &columns));
  CeedScalar *wanted = calloc(count, sizeof *wanted);
  CeedVector v = Filled(count, NAN);
  // An entry that no element reaches is zero, at (0, 0).
  for (CeedSize i = 0; i < count; i++) wanted[i] = i && !rows[i] && !columns[i] ? 0 : ENTRY(a, rows[i], columns[i]);
  MUST(PointBlocks(op, v));
  ExpectVector("point blocks", v, wanted, count);
  for (CeedSize i = 0; i < count; i++) wanted[i] *= 2;
  MUST(CeedOperatorLinearAssembleAddPointBlockDiagonal(op, v, CEED_REQUEST_IMMEDIATE));
  ExpectVector("doubled point blocks", v, wanted, count);
  free(rows), free(columns), free(wanted);
}

void ExpectAssembly(CeedOperator op, int forms) {
  Dense a = DenseOf(op);
  if (forms & MATRIX) ExpectMatrix(op, a);
  if (forms & DIAGONAL) ExpectDiagonal(op, a);
  if (forms & POINT_BLOCKS) ExpectPointBlocks(op, a);
  free(a.entries);
}

// Decodes a fumen from each line of standard input with npm's tetris-fumen, and
// prints a JSON list of its pages: the piece's letter and the field's rows.
const { decoder } = require("tetris-fumen");

const lines = require("fs").readFileSync(0, "utf8").trim().split("\n");
const pagesOf = (fumen) =>
  decoder.decode(fumen).map((page) => ({
    piece: page.operation ? page.operation.type : "",
    field: page.field.str({ separator: "/", garbage: false }),
  }));
console.log(JSON.stringify(lines.map(pagesOf)));

// Prints fumens that npm's tetris-fumen encodes from random pages, each with the
// fields and quizzes that it decodes again, as JSON.
const { encoder, decoder, Field } = require("tetris-fumen");

let seed = 1;
const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
const pick = (list) => list[below(list.length)];
const row = () => Array.from({ length: 10 }, () => pick("__IOTLJSZX")).join("");
const randomField = () => Field.create(Array.from({ length: below(8) }, row).join(""), row());

function randomPage(first) {
  const page = { flags: { rise: below(6) === 0, mirror: below(6) === 0, lock: below(8) > 0 } };
  if (first || below(20) === 0) page.field = randomField();
  if (below(4) === 0) page.comment = "why? ".repeat(below(5)) + "é";
  if (below(4) > 0) {
    const rotation = pick(["spawn", "right", "reverse", "left"]);
    page.operation = { type: pick("IOTLJSZ"), rotation, x: 2 + below(6), y: 2 + below(19) };
  }
  return page;
}

// A quiz whose pages place the current piece, the held one or the next, and sometimes none.
function quizPages() {
  const pieces = Array.from({ length: 14 }, () => pick("IOTLJSZ"));
  let hold = pick(["", "I", "T"]);
  const comment = `#Q=[${hold}](${pieces[0]})${pieces.slice(1).join("")}`;
  const pages = Array.from({ length: 6 }, (_, n) => {
    if (below(5) === 0) return {};
    let type = pieces.shift();
    if (below(2) === 0) [type, hold] = [hold || pieces.shift(), type];
    return { operation: { type, rotation: "spawn", x: 4, y: 2 + 3 * n } };
  });
  pages[0].comment = comment;
  return pages;
}

const quizOf = (page) => {
  const match = page.comment.match(/^#Q=\[(.?)\]\((.?)\)(.*)/);
  return match ? `${match[1]}:${match[2]}${match[3]}` : ":";
};

const samples = Array.from({ length: 90 }, (_, i) => {
  const length = i === 0 ? 150 : 1 + below(12);
  const pages = i >= 60 ? quizPages() : Array.from({ length }, (_, n) => randomPage(n === 0));
  const fumen = encoder.encode(pages);
  const fields = decoder.decode(fumen).map((page) => page.field.str({ separator: "/", garbage: false }));
  return { fumen, fields, quizzes: decoder.decode(fumen).map(quizOf) };
});
console.log(JSON.stringify(samples));

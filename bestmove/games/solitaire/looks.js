export default { surface: "holes", plate: "outline", names: { 1: "peg" } };

export default {
  surface: "chequers",
  names: { b: "black man", w: "white man", B: "black king", W: "white king" },
  near: "white",
  record: { name: "PDN", tags: { GameType: "21" } },
  resembles: (text) => /\b\d\d?[-x]\d\d\b|\b[BW]:[BW]K?\d/.test(text),
  turn: (state) => (state[0] === "W" ? "white" : "black"),
};

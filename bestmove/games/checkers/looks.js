export default {
  surface: "chequers",
  names: { b: "black man", w: "white man", B: "black king", W: "white king" },
  near: "white",
  turn: (state) => (state[0] === "W" ? "white" : "black"),
};

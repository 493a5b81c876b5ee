export default {
  surface: "chequers",
  names: { b: "black man", w: "white man", B: "black king", W: "white king" },
  near: "white",
};

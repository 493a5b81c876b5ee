export default { surface: "squares", names: { x: "X", o: "O" } };

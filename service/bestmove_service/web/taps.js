// A press may take its own button away, as a toast's or a form's does. The second half of a double
// tap must not then press whatever has come under the finger.

const DOUBLE_TAP_MS = 500;
const SAME_SPOT_PX = 16;

export function ignoreStrayTaps() {
  let latest;
  const listen = (event) => {
    if (!event.detail) return; // a key, or a script
    const { clientX: x, clientY: y, timeStamp: at } = event;
    const quick = latest && at - latest.at < DOUBLE_TAP_MS;
    const near = quick && Math.hypot(x - latest.x, y - latest.y) < SAME_SPOT_PX;
    if (near && !isAt(latest.button, latest)) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    const button = event.target.closest("button:not(.cell)");
    latest = button && { button, x, y, at };
  };
  addEventListener("click", listen, { capture: true });
}

const isAt = (button, { x, y }) => button.contains(document.elementFromPoint(x, y));

// The texts of a picture that overlap or are cut off. A line's box is taller than its letters,
// so a fifth is taken off its top and its bottom.
(svg) => {
  document.body.innerHTML = svg;
  const frame = document.querySelector("svg").getBoundingClientRect();
  const texts = [...document.querySelectorAll("text")].map((node) => {
    const { left, right, top, bottom, height } = node.getBoundingClientRect();
    const words = node.textContent;
    return { words, left, right, top: top + height / 5, bottom: bottom - height / 5 };
  }).filter((text) => text.right > text.left);
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const inside = (a, b) =>
    a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  return texts.flatMap((text, index) => [
    ...(inside(text, frame) ? [] : [`"${text.words}" is cut off`]),
    ...texts.slice(0, index).filter((other) => meet(text, other))
      .map((other) => `"${text.words}" lies over "${other.words}"`),
  ]);
}

// Every pair of labels in a figure that overlap, and every label that leaves its figure.
[...document.querySelectorAll("figure svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  // A line's box is taller than its letters.
  const slack = frame.width / 180;
  const name = svg.closest("figure").dataset.name;
  const labels = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  const shared = (a, b) => [Math.min(a.right, b.right) - Math.max(a.left, b.left), Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top)];
  return labels.flatMap(([words, box], place) => {
    const [width, height] = shared(box, frame);
    const outside = box.width - width > slack || box.height - height > slack;
    const under = labels.slice(0, place).filter(([, other]) => Math.min(...shared(box, other)) > slack);
    return [...(outside ? [`${name}: "${words}" is cut off`] : []), ...under.map(([other]) => `${name}: "${words}" is on "${other}"`)];
  });
});

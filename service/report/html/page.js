"use strict";
const filter = document.getElementById("filter");
const problems = document.getElementById("problems");
const theme = document.getElementById("theme");
const batch = Number(document.body.dataset.batch);

// With a space between the cells, which textContent would run together.
function textOf(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const parts = [];
  while (walker.nextNode()) parts.push(walker.currentNode.data);
  return parts.join(" ").toLowerCase();
}

const sections = [...document.querySelectorAll("section:has(.item)")].map((element) => ({
  element,
  more: element.querySelector(".more"),
  items: [...element.querySelectorAll(".item")].map((item) => ({ element: item })),
  shown: batch,
}));

function isMatch(item, words) {
  if (problems.checked && !item.element.matches(".error, .warning")) return false;
  return words.every((word) => (item.text ??= textOf(item.element)).includes(word));
}

// A table lays out only its first matches, which keeps thousands of rows quick.
function update() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  let total = 0;
  for (const section of sections) {
    let count = 0;
    for (const item of section.items) {
      const match = isMatch(item, words);
      if (match) count++;
      item.element.hidden = !match;
      item.element.classList.toggle("folded", Boolean(section.more) && count > section.shown);
    }
    section.element.hidden = count === 0;
    total += count;
    if (!section.more) continue;
    section.more.hidden = count <= section.shown;
    section.more.textContent = `Show more (${count - section.shown} left)`;
  }
  const narrowed = words.length > 0 || problems.checked;
  document.getElementById("matches").value =
    narrowed ? `${total} ${total === 1 ? "match" : "matches"}` : "";
}

function restart() {
  for (const section of sections) section.shown = batch;
  update();
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  theme.textContent = dark ? "Light theme" : "Dark theme";
}

filter.addEventListener("input", restart);
problems.addEventListener("change", restart);
theme.addEventListener("click", () => setTheme(document.documentElement.dataset.theme !== "dark"));
for (const section of sections) {
  section.more?.addEventListener("click", () => {
    section.shown *= 2;
    update();
  });
}
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== filter && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    filter.focus();
  } else if (event.key === "Escape") {
    filter.value = "";
    restart();
  }
});
setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
update();

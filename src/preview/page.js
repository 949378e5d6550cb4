// The preview's page. It keeps every element that it can from one save to the next, so that the
// scroll position, flipped cards and open charts stay, and only changed pictures are fetched.

/**
 * @typedef {{title: string, text: string, front: string, back?: string | null, count?: number}} Item
 * @typedef {{field: string, groups: {value: string | null, count: number}[]}} Chart
 * @typedef {{id: string, title: string, kind: string, outline?: string, total?: number, width: number, height: number,
 *   bleed: number, safe?: number, items: Item[], stats?: {fields: Chart[]} | null}} Section
 * @typedef {{level: string, message: string, file: string | null, line: number | null, hint: string | null}} Problem
 * @typedef {{version: number, stale: boolean, diagnostics: Problem[], games: string[],
 *   game: {title: string, sections: Section[]} | null}} State
 */

/** Past this many pixels to a millimetre, the larger pictures are fetched. */
const SHARP = 6;
const gameNumber = new URLSearchParams(location.search).get("game") ?? "0";
/** @type {State | undefined} */
let state;
/** @type {Map<HTMLElement, () => void>} For each image, what brings it up to date. */
const pictures = new Map();
let later = 0;

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/**
 * Gives `parent` a child for each item, reusing those that it has.
 * @template T
 * @param {Element} parent
 * @param {T[]} items
 * @param {() => HTMLElement} make
 * @param {(child: HTMLElement, item: T) => void} update
 */
function fill(parent, items, make, update) {
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
  while (parent.children.length < items.length) parent.append(make());
  const children = /** @type {HTMLElement[]} */ ([...parent.children]);
  items.forEach((item, index) => update(children[index], item));
}

/**
 * @param {Element} parent
 * @param {string} selector
 */
const part = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/** @returns {HTMLElement} */
function newFigure() {
  const button = element("button", "", Object.assign(new Image(), { loading: "lazy" }));
  const figure = element("figure", "", button, element("figcaption", ""));
  button.addEventListener("click", () => {
    figure.classList.toggle("flipped");
    show();
  });
  return figure;
}

/**
 * @param {HTMLElement} figure
 * @param {Item} item
 */
function showItem(figure, item) {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const text = `${item.title} ${item.text}`.toLowerCase();
  figure.hidden = !words.every((word) => text.includes(word));
  figure.classList.toggle("two-sided", Boolean(item.back));
  const isBack = item.back && byId("backs").checked !== figure.classList.contains("flipped");
  const large = byId("zoom").valueAsNumber * devicePixelRatio > SHARP ? "?large=1" : "";
  const address = `/picture/${isBack ? item.back : item.front}.png${large}`;
  const image = part(figure, "img");
  const alt = isBack ? `The back of ${item.title}` : item.title;
  pictures.set(image, () => {
    if (image.getAttribute("src") !== address) image.setAttribute("src", address);
    image.setAttribute("alt", alt);
  });
  part(figure, "figcaption").textContent = (item.count ?? 1) > 1 ? `${item.count} × ${item.title}` : item.title;
}

/**
 * @param {Chart} chart
 * @returns {HTMLElement}
 */
function bars({ field, groups }) {
  const most = Math.max(...groups.map((group) => group.count));
  const rows = groups.flatMap(({ value, count }) => {
    const bar = element("span", "bar");
    bar.style.width = `${(100 * count) / most}%`;
    return [element("span", "", value ?? "(none)"), bar, element("span", "", String(count))];
  });
  return element("div", "chart", element("h3", "", `By ${field}`), ...rows);
}

/** @returns {HTMLElement} */
function newSection() {
  const charts = element("details", "", element("summary", "", "Composition"), element("div", "charts"));
  return element("section", "", element("h2", ""), charts, element("div", "items"));
}

/**
 * @param {HTMLElement} box
 * @param {Section} section
 */
function showSection(box, section) {
  const { width, height, bleed } = section;
  /** @param {number} by */
  const inset = (by) => `${(100 * by) / (height + 2 * bleed)}% ${(100 * by) / (width + 2 * bleed)}%`;
  const ratio = (width + 2 * bleed) / (height + 2 * bleed);
  const fit = section.kind === "pages" ? 0.75 : 1;
  const measures = { width, bleed, ratio, fit, cut: inset(bleed), safe: inset(bleed + (section.safe ?? 0)) };
  for (const [name, value] of Object.entries(measures)) box.style.setProperty(`--${name}`, String(value));
  box.id = `section-${section.id}`;
  box.className = `${section.kind} ${section.outline ?? ""}`;
  const facts = section.total === undefined ? "" : `${section.total} × ${width} × ${height} mm`;
  part(box, "h2").replaceChildren(section.title, element("small", "", facts));
  const charts = (section.stats?.fields ?? []).filter((chart) => chart.groups.length > 1 && chart.groups.length <= 40);
  part(box, "details").hidden = charts.length === 0;
  part(box, ".charts").replaceChildren(...charts.map(bars));
  fill(part(box, ".items"), section.items, newFigure, showItem);
  box.hidden = !box.querySelector("figure:not([hidden])");
}

/**
 * @param {Problem} problem
 * @returns {HTMLElement}
 */
function problemCard({ level, message, file, line, hint }) {
  const place = element("code", "", [file, line].filter(Boolean).join(":"));
  return element("article", level, place, element("p", "", message), element("p", "hint", hint ?? ""));
}

/**
 * @param {string} text
 * @param {string} level
 */
function showStatus(text, level) {
  Object.assign(byId("status"), { textContent: text, className: level });
}

function show() {
  document.body.style.setProperty("--mm", `${byId("zoom").value}px`);
  for (const name of ["cut", "safe"]) document.body.classList.toggle(`show-${name}`, byId(name).checked);
  fill(byId("sections"), state?.game?.sections ?? [], newSection, showSection);
  // The pictures on the screen are fetched first, and the rest once those have had their turn.
  /** @param {DOMRect} box */
  const isOnScreen = (box) => box.bottom > 0 && box.top < innerHeight;
  const first = [...pictures].filter(([image]) => !image.hasAttribute("src") || isOnScreen(image.getBoundingClientRect()));
  for (const [, update] of first) update();
  clearTimeout(later);
  later = setTimeout(() => {
    for (const update of pictures.values()) update();
    pictures.clear();
  }, 150);
}

/** @param {State} fresh */
function receive(fresh) {
  state = fresh;
  document.title = byId("title").textContent = fresh.game?.title ?? "Deckle";
  const games = fresh.games.map((id, index) => new Option(id, String(index), false, String(index) === gameNumber));
  byId("games").replaceChildren(...games);
  byId("games").hidden = games.length < 2;
  /** @param {Section} section */
  const link = (section) => Object.assign(element("a", "", section.title), { href: `#section-${section.id}` });
  byId("nav").replaceChildren(...(fresh.game?.sections ?? []).map(link));
  const stale = fresh.stale && fresh.game ? [element("p", "", "The pictures are from the last save that worked.")] : [];
  byId("problems").replaceChildren(...stale, ...fresh.diagnostics.map(problemCard));
  const level = ["error", "warning"].find((level) => fresh.diagnostics.some((problem) => problem.level === level));
  const count = fresh.diagnostics.filter((problem) => problem.level === level).length;
  showStatus(level ? `${count} ${level}${count > 1 ? "s" : ""}` : "All checks pass", level ?? "");
  show();
}

/** Each request is answered when there is news. */
async function listen() {
  let known = 0;
  for (;;) {
    try {
      const response = await fetch(`/state?game=${encodeURIComponent(gameNumber)}&after=${known}`);
      const fresh = /** @type {State} */ (await response.json());
      if (fresh.version !== known) receive(fresh);
      known = fresh.version;
    } catch {
      showStatus("deckle serve has stopped", "error");
      known = 0;
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}

for (const id of ["search", "backs", "cut", "safe", "zoom"]) byId(id).addEventListener("input", show);
byId("games").addEventListener("change", () => (location.search = `game=${byId("games").value}`));
void listen();

// One Anki note on the page. Its frame keeps the card's styles, scripts and width to itself.
import { element, findingElement } from "/elements.js";

const nearTheScreen = new IntersectionObserver(
  (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && target.dispatchEvent(new Event("near"))),
  { rootMargin: "300px" },
);

export class Tile {
  constructor(view) {
    Object.assign(this, { view, back: view.answers, sibling: 0 });
    this.frame = element("iframe", { title: "Card", onload: () => this.draw() });
    this.bar = element("div", { className: "bar" });
    this.findings = element("div");
    this.element = element("article", {}, this.frame, this.findings, this.bar);
    this.element.addEventListener("near", () => (this.frame.src = "/frame.html"), { once: true });
    nearTheScreen.observe(this.element);
  }

  close() {
    nearTheScreen.unobserve(this.element);
  }

  update(card) {
    const changed = card.hash !== this.card?.hash;
    this.card = card;
    Object.assign(this.element.dataset, { id: card.id, kind: card.kind });
    this.findings.replaceChildren(...card.findings.map(findingElement));
    if (changed) Object.assign(this, { content: null, sibling: 0 });
    changed ? this.draw() : this.drawBar();
  }

  turn(back, sibling = this.sibling) {
    Object.assign(this, { back, sibling });
    this.draw();
  }

  drawBar() {
    const { kind, line, ordinals } = this.card;
    const button = (text, onclick) => element("button", { onclick }, text);
    const next = () => this.turn(false, (this.sibling + 1) % ordinals.length);
    this.bar.replaceChildren(
      element("span", {}, `${kind} · line ${line}`),
      ordinals.length > 1 ? button(`Card ${this.sibling + 1} of ${ordinals.length}`, next) : "",
      kind === "drill" ? button("New numbers", () => this.turn(false)) : "",
      button("Flip", () => this.turn(!this.back)),
    );
  }

  tint() {
    const body = this.frame.contentDocument?.body;
    if (body) body.className = `card card${this.card.ordinals[this.sibling] + 1}` + (this.view.night ? " nightMode" : "");
  }

  async draw() {
    this.drawBar();
    const inside = this.frame.contentWindow;
    if (!inside?.showSide) return;
    const request = (this.content ??= fetch("/api/cards/" + this.card.id).then((reply) => reply.ok && reply.json()));
    const content = await request;
    if (!content || request !== this.content) return;
    inside.showAnswer = () => this.turn(true); // which a drill calls on Enter
    const sides = content.sides[this.card.ordinals[this.sibling]];
    if (!sides) return;
    this.tint();
    // A drill's back shows the numbers that its front chose.
    if (this.back && this.card.kind === "drill" && !this.element.dataset.side) inside.showSide(sides[0], content.css);
    const side = this.back ? "back" : "front";
    await inside.showSide(sides[Number(this.back)], content.css);
    this.element.dataset.side = side;
  }
}

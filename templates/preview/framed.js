// A frame for HTML that was made from a note. It keeps the styles, scripts and width of that HTML to itself.
import { element } from "/elements.js";
import { highlight, termsOf } from "/search.js";
import { view } from "/view.js";

const nearTheScreen = new IntersectionObserver(
  (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && target.dispatchEvent(new Event("near"))),
  { rootMargin: "300px" },
);

export class Framed {
  #frame = null;
  #request = null;
  #address = "";
  #classes = "";
  isMissing = false; // its content could not be fetched

  // A frame is costly, so it is made only when it comes near the screen. `onLoad` gets its window.
  constructor(title, onLoad, src = "/frame.html") {
    this.element = element("div", { className: "framed" });
    const load = () => {
      this.#frame = element("iframe", { title, src, onload: () => this.window && onLoad(this.window) });
      this.element.replaceChildren(this.#frame);
    };
    this.element.addEventListener("near", load, { once: true });
    this.load = load;
    nearTheScreen.observe(this.element);
  }

  close() {
    nearTheScreen.unobserve(this.element);
  }

  // Null until the frame has loaded.
  get window() {
    return this.#frame?.contentDocument?.getElementById("qa") && this.#frame.contentWindow.showSide ? this.#frame.contentWindow : null;
  }

  // A frame that came near the screen while the server was stopped holds an error page, or nothing.
  reloadIfBroken(wasStopped) {
    if (this.#frame && (this.isMissing || (wasStopped && !this.window))) this.load();
  }

  // Returns null if it cannot be had, or if other content has been asked for since.
  async content(address) {
    if (address !== this.#address || this.isMissing) {
      [this.#address, this.isMissing] = [address, false];
      this.#request = fetch(address).then((reply) => reply.json()).catch(() => null);
    }
    const request = this.#request;
    const content = await request;
    if (request !== this.#request) return null;
    this.isMissing = !content;
    return content;
  }

  tint(classes = this.#classes) {
    this.#classes = classes;
    if (this.window) this.window.document.body.className = classes + (view.night ? " nightMode" : "");
  }

  mark() {
    if (this.window) highlight(this.window.document.getElementById("qa"), termsOf(view.search));
  }
}

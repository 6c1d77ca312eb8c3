const form = document.getElementById("filters");
const all = (selector) => [...document.querySelectorAll(selector)];

function filter() {
  const chosen = new FormData(form);
  const passes = (element, name) => !chosen.has(name) || chosen.getAll(name).includes(element.dataset[name]);
  const isFiltered = chosen.has("rule") || chosen.has("severity");
  for (const element of all("[data-rule]")) {
    element.hidden = !(passes(element, "rule") && passes(element, "severity"));
  }
  for (const holder of all(".artifact, nav li, .pairs")) {
    holder.hidden = isFiltered && !holder.querySelector("[data-rule]:not([hidden])");
  }
  if (isFiltered) {
    for (const artifact of all(".artifact:not([hidden])")) artifact.open = true;
  }
  const [shown, total] = [all(".finding:not([hidden])").length, all(".finding").length];
  form.querySelector("output").textContent = isFiltered ? `${shown} of ${total} on this page` : "";
  form.querySelector("button").hidden = !isFiltered;
}

function unfold(hash) {
  const artifact = document.getElementById(hash.slice(1));
  if (artifact?.matches(".artifact")) Object.assign(artifact, { open: true, hidden: false });
}

form?.addEventListener("change", filter);
// The boxes are cleared only after this event.
form?.addEventListener("reset", () => setTimeout(filter));
for (const link of all("nav a")) link.addEventListener("click", () => unfold(link.hash));
unfold(location.hash);

const form = document.getElementById("filters");

function filter() {
  const chosen = new FormData(form);
  const passes = (finding, name) => !chosen.has(name) || chosen.getAll(name).includes(finding.dataset[name]);
  const isFiltered = chosen.has("rule") || chosen.has("severity");
  const findings = [...document.querySelectorAll(".finding")];
  for (const finding of findings) {
    finding.hidden = !(passes(finding, "rule") && passes(finding, "severity"));
  }
  for (const artifact of document.querySelectorAll(".artifact")) {
    artifact.hidden = isFiltered && !artifact.querySelector(".finding:not([hidden])");
  }
  const shown = findings.filter((finding) => !finding.hidden).length;
  form.querySelector("output").textContent = isFiltered ? `${shown} of ${findings.length} on this page` : "";
  form.querySelector("button").hidden = !isFiltered;
}

form?.addEventListener("change", filter);
// The boxes are cleared only after this event.
form?.addEventListener("reset", () => setTimeout(filter));

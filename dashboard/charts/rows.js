// Shows a RowChart, whose HTML has been escaped in Python, and reports the row that is clicked.
export default function ({ data, parentElement, setTriggerValue }) {
  const chart = parentElement.querySelector(".chart");
  if (chart.shown !== data.html) chart.innerHTML = chart.shown = data.html;
  chart.setAttribute("aria-label", data.alt);
  for (const row of data.pickable ? chart.querySelectorAll("[data-pick]") : []) {
    row.setAttribute("role", "button");
    row.tabIndex = 0;
    row.onclick = () => setTriggerValue("pick", Number(row.dataset.pick));
    row.onkeydown = (event) => event.key === "Enter" && row.click();
  }
}

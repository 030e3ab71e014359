// The ticket leaves the address before anything else is loaded.
const ticket = new URLSearchParams(location.hash.slice(1)).get("ticket");
if (ticket !== null) history.replaceState(null, "", location.pathname + location.search);

// The page may be at `/prefix` or at `/prefix/`, so no relative URL finds the modules.
const page = location.origin + location.pathname.replace(/\/$/, "");
import(`${page}/explorer/page/app.js`).then(
  (app) => app.start(ticket),
  (error) => document.body.replaceChildren(`The explorer could not be loaded: ${error}`),
);

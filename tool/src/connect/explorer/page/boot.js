import(`${location.pathname.replace(/\/$/, "")}/explorer/page/app.js`);

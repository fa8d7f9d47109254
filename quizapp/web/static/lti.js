// Hands a teacher's choice back to the LMS, and tells the LMS when a registration is over.

// The LMS waits for the choice in its frame, even if it was made in a window of its own.
function waitingFrameForm() {
  try {
    return window.opener?.document.querySelector("form[data-relay]");
  } catch {
    return null; // The opener is another site's page.
  }
}

const choice = document.querySelector("form[data-choice]");
if (choice) {
  const form = waitingFrameForm() ?? choice;
  form.action = choice.action;
  form.elements.JWT.value = choice.elements.JWT.value;
  form.submit();
  if (form !== choice) window.close();
}

if (document.querySelector("[data-registered]")) {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
}

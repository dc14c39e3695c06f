"use client";

export default function Failure() {
  return (
    <div className="notice">
      <h1>The shop is not answering</h1>
      <p>This page could not be loaded. It is worth trying again in a moment.</p>
      <button type="button" className="button" onClick={() => location.reload()}>Try again</button>
    </div>
  );
}

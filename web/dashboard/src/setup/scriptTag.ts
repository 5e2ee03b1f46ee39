export const SCRIPT_TAG = `<script src="${location.origin}/tokenglass.js" data-app="my-app"></script>`;

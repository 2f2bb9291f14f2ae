# Plays the papers' tournament every night, checks their claims, and publishes the page with the workbench beside it.
# Set-up, once: set Settings > Pages > Source to "GitHub Actions".
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions: {}

concurrency: nightly

jobs:
  # Bots run here, so this job holds no secret, and its token can only read.
  play:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    outputs:
      published: ${{ steps.upload.outcome }}
      page: page-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Arena
        run: python -m pip install --quiet .
      - uses: actions/cache/restore@v5
        with:
          path: leaderboards/nightly/arena.db
          key: store-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: store-
      - name: Play
        run: arena run papers --out leaderboards/nightly --confine required
      - uses: actions/cache/save@v5
        with:
          path: leaderboards/nightly/arena.db
          key: store-${{ github.run_id }}-${{ github.run_attempt }}
      - id: page
        name: Write the summary, and set the page aside
        run: |
          cat leaderboards/nightly/changes.md >> "$GITHUB_STEP_SUMMARY"
          mkdir -p site
          cp leaderboards/nightly/report.html site/index.html
      - name: Build the workbench
        run: python tools/static/build.py site/workbench
      - id: upload
        # A workbench that cannot be built fails the run, but does not hold the report back.
        if: ${{ !cancelled() && steps.page.outcome == 'success' }}
        uses: actions/upload-pages-artifact@v5
        with:
          name: page-${{ github.run_attempt }} # a job that is run again must not upload under the same name
          path: site
          retention-days: 7
      - name: Check the claims
        run: arena verify --config papers --confine required

  publish:
    needs: play
    # An unexpected verdict fails the run, but the page that shows it still goes out.
    if: ${{ !cancelled() && needs.play.outputs.published == 'success' }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
        with:
          artifact_name: ${{ needs.play.outputs.page }}

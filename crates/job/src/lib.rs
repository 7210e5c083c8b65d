//! Job files, launch plans, comparisons and reports for clport.
